from django.db import migrations

from audits.standards.search import Index

index = Index("standards_search")


class Migration(migrations.Migration):
    dependencies = [("standards", "0001_initial")]
    operations = [migrations.RunPython(index.create, index.drop)]
