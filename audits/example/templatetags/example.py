from django import template

from audits.example.models import example_exists

register = template.Library()
register.simple_tag(example_exists)
