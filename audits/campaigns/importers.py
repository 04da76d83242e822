from audits.campaigns.checklist_files.importing.importer import ChecklistImporter

IMPORTERS = {"checklist": ChecklistImporter}
