from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_names_of_approved_reviews(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Their names at the approval were not stored, so they keep those that they have now."""
    reviews = apps.get_model("reviews", "Review").objects.using(schema_editor.connection.alias)
    for review in reviews.filter(state="approved"):
        people = [review.chair, review.approved_by, *review.attendees.all(), *review.absent.all()]
        people += [part.owner for part in review.inputs.all()]
        review.kept_names = {str(person.pk): person.name for person in people if person}
        review.save(update_fields=["kept_names"])


class Migration(migrations.Migration):
    dependencies = [("reviews", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="review",
            name="kept_names",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.RunPython(keep_names_of_approved_reviews, migrations.RunPython.noop),
    ]
