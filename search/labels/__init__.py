"""What a site's staff say of formulas."""
