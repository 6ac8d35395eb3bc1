"""The shoreland calculator and shoreland permits."""
