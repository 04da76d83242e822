from django.urls import URLPattern, path

from audits.registers.views import aspects, entries, objectives, obligations


def routes_of(register: entries.Register) -> list[URLPattern]:
    name, given = register.name, {"register": register}
    start = f"{name}s"
    return [
        path(f"{start}/", entries.listing, given, name=f"{name}s"),
        path(f"{start}/new/", entries.edit, given, name=f"new_{name}"),
        path(f"{start}/import/", entries.upload, given, name=f"import_{name}"),
        path(f"{start}/<int:pk>/", entries.detail, given, name=name),
        path(f"{start}/<int:pk>/edit/", entries.edit, given, name=f"edit_{name}"),
        path(f"{start}/<int:pk>/review/", entries.review, given, name=f"review_{name}"),
        path(f"{start}/<int:pk>/delete/", entries.delete, given, name=f"delete_{name}"),
    ]


app_name = "registers"
urlpatterns = [
    path("", entries.index, name="index"),
    *routes_of(aspects.ASPECTS),
    *routes_of(obligations.OBLIGATIONS),
    *routes_of(objectives.OBJECTIVES),
    path("aspects/rule/", aspects.rule, name="rule"),
    path("obligations/evaluate/", obligations.evaluate, name="evaluate"),
    path("obligations/<int:pk>/articles/", obligations.articles, name="articles"),
    path("obligations/<int:pk>/replace/", obligations.replace, name="replace"),
    path("objectives/<int:pk>/values/", objectives.values, name="values"),
    path("objectives/<int:pk>/action/", objectives.add_action, name="add_action"),
]
