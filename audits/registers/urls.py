from django.urls import URLPattern, path

from audits.registers.views import aspects, entries, objectives, obligations


def routes_of(register: entries.Register) -> list[URLPattern]:
    name = register.name
    folder, arguments = f"{name}s", {"register": register}
    return [
        path(f"{folder}/", entries.listing, arguments, name=f"{name}s"),
        path(f"{folder}/new/", entries.add, arguments, name=f"new_{name}"),
        path(f"{folder}/import/", entries.upload, arguments, name=f"import_{name}"),
        path(f"{folder}/<int:pk>/", entries.detail, arguments, name=name),
        path(f"{folder}/<int:pk>/edit/", entries.edit, arguments, name=f"edit_{name}"),
        path(f"{folder}/<int:pk>/review/", entries.review, arguments, name=f"review_{name}"),
        path(f"{folder}/<int:pk>/delete/", entries.delete, arguments, name=f"delete_{name}"),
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
    path("objectives/values/", objectives.export_values, name="export_values"),
    path("objectives/<int:pk>/values/", objectives.values, name="values"),
    path("objectives/<int:pk>/action/", objectives.add_action, name="add_action"),
]
