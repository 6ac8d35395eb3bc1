"""Templates are written for Merton. Before any user's text is in them, they get this town's words."""

from django.template import Origin
from django.template.loaders import cached, filesystem

from cases.law import law, local


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        return local(super().get_contents(origin))


class CachedLoader(cached.Loader):
    def cache_key(self, template_name: str, skip: list[Origin] | None = None) -> str:
        return f"{id(law())}:{super().cache_key(template_name, skip)}"  # A `Law` is kept for the life of the process.
