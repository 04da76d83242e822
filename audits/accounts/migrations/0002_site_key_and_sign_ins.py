import uuid

import django.contrib.auth.validators
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def give_uids(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each backup of a site is migrated by itself, and a user must get the same uid in all of them."""
    database = schema_editor.connection.alias
    changes = apps.get_model("common", "Change").objects.using(database)
    created_at = dict(
        changes.filter(model="accounts.user", kind="created", part_model="").values_list("record_id", "at")
    )
    for user in apps.get_model("accounts", "User").objects.using(database):
        origin = created_at[user.pk].timestamp() if user.pk in created_at else user.username
        user.uid = uuid.uuid5(uuid.NAMESPACE_OID, f"{user.pk} {origin}")
        user.save(update_fields=["uid"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("common", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SiteKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=12)),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="sign_in_epoch",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="uid",
            field=models.UUIDField(default=uuid.uuid4, editable=False),
        ),
        migrations.AlterField(
            model_name="department",
            name="name",
            field=models.CharField(
                error_messages={"unique": "A department of this name exists already."},
                max_length=100,
                unique=True,
                verbose_name="Name",
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(
                error_messages={"unique": "This username is taken."},
                max_length=150,
                unique=True,
                validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                verbose_name="Username",
            ),
        ),
        migrations.RunPython(give_uids, migrations.RunPython.noop),
    ]
