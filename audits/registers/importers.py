from audits.registers.spreadsheets.aspects import AspectImporter
from audits.registers.spreadsheets.objectives import ObjectiveImporter
from audits.registers.spreadsheets.obligations import ObligationImporter

IMPORTERS = {"aspects": AspectImporter, "objectives": ObjectiveImporter, "obligations": ObligationImporter}
