from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

OUTCOMES = [
    ("new", "New document"),
    ("newer", "New version; the old one is kept"),
    ("older", "Kept as an earlier version"),
    ("unordered", "Kept, but not made current: its version is missing or of another form"),
    ("clash", "New document, but another has the same code"),
    ("same", "Already here"),
    ("doubtful", "Not filed yet"),
    ("refused", "Not read"),
]


def name_versions_and_citations(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A replaced version gets the name that its document had before the next one came, as the history tells.

    A citation keeps the name that it is shown with today, since approved audits print that.
    """
    changes = apps.get_model("common", "Change").objects.filter(model="documents.document", kind="changed", part="")
    citations = apps.get_model("documents", "Citation").objects
    for document in apps.get_model("documents", "Document").objects.all():
        revisions = list(document.revisions.order_by("id"))
        for revision, following in zip(revisions, [*revisions[1:], None], strict=True):
            revision.code, revision.title = document.code, document.title
            if following and not revision.is_current:
                for change in changes.filter(record_id=document.pk, at__gte=following.added_at).order_by("-id"):
                    for field in change.values.keys() & {"code", "title"}:
                        setattr(revision, field, change.values[field][0])
            revision.save(update_fields=["code", "title"])
            shown = f"{document.code} {document.title} {revision.label}".strip()
            citations.filter(section__revision=revision).update(cited_as=shown)


class Migration(migrations.Migration):
    dependencies = [("common", "0001_initial"), ("documents", "0002_search")]

    operations = [
        migrations.AddField(
            "revision", "code", models.CharField(default="", editable=False, max_length=60), preserve_default=False
        ),
        migrations.AddField(
            "revision", "title", models.CharField(default="", editable=False, max_length=200), preserve_default=False
        ),
        migrations.AddField(
            "citation", "cited_as", models.TextField(default="", editable=False), preserve_default=False
        ),
        migrations.AlterField("upload", "outcome", models.CharField(blank=True, choices=OUTCOMES, max_length=10)),
        migrations.RunPython(name_versions_and_citations),
    ]
