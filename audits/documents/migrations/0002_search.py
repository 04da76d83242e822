from django.db import migrations

from audits.standards.search import Index

index = Index("documents_search")


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]
    operations = [migrations.RunPython(index.create, index.drop)]
