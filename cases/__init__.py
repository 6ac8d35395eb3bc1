"""What every part of the work shares: the site, its people, documents, letters, money and timeline."""
