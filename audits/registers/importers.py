from audits.registers.tables.aspects import AspectImporter
from audits.registers.tables.objectives import ObjectiveImporter
from audits.registers.tables.obligations import ObligationImporter

IMPORTERS = {"aspects": AspectImporter, "objectives": ObjectiveImporter, "obligations": ObligationImporter}
