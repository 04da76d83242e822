from django import template

from ems.backups import first_steps, identity

register = template.Library()
register.simple_tag(first_steps.recovery_token)
register.simple_tag(identity.data_folder_agrees)
