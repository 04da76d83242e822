"""The registers as spreadsheets: export, and import of an export or of a firm's own form."""
