import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="Username",
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="Full name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="Email")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("admin", "Administrator"),
                            ("manager", "Programme manager"),
                            ("auditor", "Auditor"),
                            ("member", "Department member"),
                            ("guest", "Guest (read only)"),
                        ],
                        default="member",
                        max_length=10,
                        verbose_name="Role",
                    ),
                ),
                ("post", models.CharField(blank=True, max_length=100, verbose_name="Post")),
                ("qualification", models.CharField(blank=True, max_length=200, verbose_name="Auditor qualification")),
                ("qualified_until", models.DateField(blank=True, null=True, verbose_name="Qualification valid until")),
                ("access_until", models.DateField(blank=True, null=True, verbose_name="Last day of access")),
                ("is_active", models.BooleanField(default=True, verbose_name="May sign in")),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[("", "Follow the browser"), ("zh-hans", "简体中文"), ("en", "English")],
                        max_length=10,
                        verbose_name="Language",
                    ),
                ),
            ],
            options={
                "verbose_name": "User",
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Organisation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="Company name")),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="Address")),
                ("scope", models.TextField(blank=True, verbose_name="Scope of the management system")),
                (
                    "representative",
                    models.CharField(blank=True, max_length=100, verbose_name="Management representative"),
                ),
                ("logo", models.FileField(blank=True, upload_to="", verbose_name="Logo")),
            ],
            options={
                "verbose_name": "Organisation",
            },
        ),
        migrations.CreateModel(
            name="Department",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(default=1, editable=False)),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="Name")),
                (
                    "head",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="Department head",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="accounts.department",
                        verbose_name="Part of",
                    ),
                ),
            ],
            options={
                "verbose_name": "Department",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="user",
            name="department",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="members",
                to="accounts.department",
                verbose_name="Department",
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("username"),
                name="username_in_any_case",
                violation_error_message="This username is taken.",
            ),
        ),
    ]
