"""Templates are written for Merton. Before any user's text is in them, they get this town's words."""

from django.template import Origin
from django.template.loaders import filesystem

from cases.law import local


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        return local(super().get_contents(origin))
