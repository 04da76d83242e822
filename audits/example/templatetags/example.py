from django import template

from audits.example import company

register = template.Library()
register.simple_tag(company.exists, name="example_exists")
