"""A made-up office to try Stormdesk on."""
