"""Tokens belong to `api` and the example's rows to `example`. History names a model by its label."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def relabel_history(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("common", "Change").objects.filter(part_model="portal.token").update(part_model="api.token")


class Migration(migrations.Migration):
    dependencies = [("portal", "0001_initial"), ("common", "0001_initial")]
    operations = [
        migrations.AlterModelTable("Token", "api_token"),
        migrations.AlterModelTable("ExampleRows", "example_examplerows"),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("Token"), migrations.DeleteModel("ExampleRows")]
        ),
        migrations.RunPython(relabel_history),
    ]
