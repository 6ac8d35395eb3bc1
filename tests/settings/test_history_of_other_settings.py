from datetime import date

from cases.coordinates import Point
from cases.models.office import SettingsChange
from cases.services import maps
from enforcement.services import configuration


def test_enforcement_and_map_settings_are_in_the_history_without_the_maps_key(village):
    acting, practice = village.by(village.administrator), "no_permit"
    configuration.set_appeal_limit(30, **acting)
    configuration.set_appeal_limit(30, **acting)
    configuration.set_deposits({practice: 250_00}, effective_on=date(2027, 1, 1), **acting)
    tiles = {"tile_url": "https://tiles.example/{z}/{x}/{y}.png?key=SECRET", "attribution": "Example"}
    maps.choose_base_map(**tiles, center=Point(43.1, -88.3), actor=village.administrator)

    limit, deposit, background = SettingsChange.objects.order_by("pk")
    assert limit.differences == [["Days to appeal", "", "30"]]
    assert deposit.differences[0][1:] == ["$0.00", "$250.00"]
    assert background.summary == "Map background set to https://tiles.example"
    assert "SECRET" not in str(background.differences)
