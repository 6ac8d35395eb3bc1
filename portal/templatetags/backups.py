from django import template

from office.backup import routine

register = template.Library()

register.filter("backup_is_old", routine.is_old)
