"""Everything that the office holds, as plain files that need no Stormdesk to read."""
