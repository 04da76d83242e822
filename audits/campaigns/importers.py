from audits.campaigns.checklist_files.importer import ChecklistImporter

IMPORTERS = {"checklist": ChecklistImporter}
