"""The figures that an engineer reports from their own calculations."""

from ordinance.design.rows import Choice, Flag, Name, Number, Row, SoilGroup, column, named, percent


class Erosion(Row):
    soil_loss: Number = column("Soil loss", "tons/acre/year")
    topsoil_in: Number = column("Topsoil put back", "in")
    has_stockpile: Flag = column("Any soil stockpile?")
    stockpile_ft: Number = column("Stockpile setback", "ft")
    needs_stormwater_plan: Flag = column("Stormwater plan needed too?")


class Rainfall(Row):
    rain_1: Number = column("1-year", "in")
    rain_2: Number = column("2-year", "in")
    rain_10: Number = column("10-year", "in")
    rain_25: Number = column("25-year, if used", "in")
    rain_100: Number = column("100-year", "in")
    mse3: Flag = column("MSE3 distribution?")


class LandUse(Choice):
    WOODLAND = "woodland", "Woodland"
    GRASSLAND = "grassland", "Grassland or meadow"
    CROPLAND = "cropland", "Cropland"
    OTHER = "other", "Other"


class Predevelopment(Row):
    name: Name = named("Area")
    land_use: LandUse | None = column("Land use")
    soil_group: SoilGroup | None = column("Soil group")
    curve_number: Number = column("Curve number", le=100)


class Peaks(Row):
    point: Name = named("Discharge point")
    before_1: Number = column("1-year before", "cfs")
    before_2: Number = column("2-year before", "cfs")
    before_10: Number = column("10-year before", "cfs")
    before_100: Number = column("100-year before", "cfs")
    after_1: Number = column("1-year after", "cfs")
    after_2: Number = column("2-year after", "cfs")
    after_10: Number = column("10-year after", "cfs")
    after_100: Number = column("100-year after", "cfs")
    acres: Number = column("Area draining to it", "acres")
    watershed: Name = column("Watershed with a release rate", default="")


class Development(Choice):
    NEW = "new", "New development"
    INFILL = "infill", "In-fill"
    REDEVELOPMENT = "redevelopment", "Redevelopment"


class Pollutants(Row):
    point: Name = named("Discharge point")
    development: Development | None = column("Type of development")
    solids_percent: Number = percent("Suspended solids removed")
    phosphorus_percent: Number = percent("Phosphorus removed")


class Fueling(Row):
    has_fueling: Flag = column("Any fueling or vehicle maintenance?")
    prevents_sheen: Flag = column("Practices prevent any visible sheen?")


class Infiltration(Row):
    point: Name = named("Discharge point")
    impervious_percent: Number = percent("Connected impervious")
    before_cu_ft: Number = column("Infiltrated a year, before", "cu ft")
    after_cu_ft: Number = column("Infiltrated a year, after", "cu ft")
    reused_cu_ft: Number = column("Reused a year", "cu ft")
    site_acres: Number = column("Site area draining here", "acres", gt=0)
    effective_sq_ft: Number = column("Effective infiltration area", "sq ft")
    low_density_residential: Flag = column("Low-density residential?")
    storm_runoff_cu_ft: Number = column("2-year runoff, after", "cu ft")
    storm_infiltrated_cu_ft: Number = column("Of that, infiltrated or reused", "cu ft")
    soil_rate: Number = column("Measured soil rate", "in/hour")
    soil_cannot_be_improved: Flag = column("Impracticable to improve the soil?")


class Source(Choice):
    PARKING = "parking", "Commercial, industrial or institutional parking and roads"
    ARTERIAL = "arterial", "Residential arterial road"
    ROOF_SUBSURFACE = "roof_subsurface", "Roofs, to a subsurface practice"
    ROOF_SURFACE = "roof_surface", "Roofs, to a surface practice"
    OTHER = "other", "Other impervious area"


class Practice(Row):
    name: Name = named("Practice")
    point: Name = column("Discharge point", default="")
    source: Source | None = column("Runoff comes from")
    pretreated: Flag = column("Pretreated?")
    separation_ft: Number = column("Above groundwater and bedrock", "ft")
    layer_ft: Number = column("Soil layer depth", "ft")
    fines_percent: Number = percent("Fines in that layer")
    equivalent_medium: Flag = column("Approved equivalent medium?")
    finer_than_coarse_sand: Flag = column("Soil finer than coarse sand?")
    industrial_runoff: Flag = column("Prohibited industrial runoff?")
    fueling_runoff: Flag = column("Fueling or maintenance runoff?")
    contaminated_soil: Flag = column("Contaminants in the soil?")
    karst_nearby: Flag = column("Karst features in the area?")
    karst_up_ft: Number = column("Up-gradient of karst by", "ft")
    karst_down_ft: Number = column("Down-gradient of karst by", "ft")
    nonresidential_or_regional: Flag = column("Nonresidential, or a regional device?")
    community_well_ft: Number = column("Nearest community well", "ft")
    private_well_ft: Number = column("Nearest private well", "ft")


class WaterKind(Choice):
    OUTSTANDING = "outstanding", "Outstanding or exceptional resource water"
    STREAM = "stream", "Stream"
    LAKE = "lake", "Lake"
    WETLAND = "wetland", "Wetland"
    SUSCEPTIBLE_WETLAND = "susceptible_wetland", "Highly susceptible wetland"
    DEGRADED_WETLAND = "degraded_wetland", "Less susceptible wetland"
    CHANNEL = "channel", "Concentrated flow channel"


class WaterExemption(Choice):
    CROSSING = "crossing", "A bridge, culvert or boat landing"
    STATUTE = "statute", "A structure under Wis. Stat. 59.692(1v)"
    AUTHORIZED = "authorized", "A structure that shoreland or floodland zoning allows"
    TREATED = "treated", "All runoff is treated first"
    PIPED = "piped", "The stream is enclosed in a pipe"
    FILLED = "filled", "The wetland was lawfully and completely filled"


class Water(Row):
    name: Name = named("Water")
    kind: WaterKind | None = column("Kind")
    also: WaterKind | None = column("It is also")
    distance_ft: Number = column("To nearest impervious surface", "ft")
    wetland_width_ft: Number = column("Average wetland width", "ft")
    drainage_acres: Number = column("Area a channel drains", "acres")
    disturbed: Flag = column("Protective area disturbed?")
    cover_percent: Number = percent("Plant cover afterward")
    exemption: WaterExemption | None = column("Exemption claimed")
    point: Name = column("Discharge point", default="")


class Road(Row):
    name: Name = named("Street or crossing")
    is_crossing: Flag = column("Bridge or cross-culvert?")
    depth_in: Number = column("100-year depth at center line", "in")


class Channel(Row):
    name: Name = named("Channel")
    drainage_acres: Number = column("Area it drains", "acres")
    side_slope: Number = column("Steepest side, horizontal to 1")
    storm_years: Number = column("Design storm", "years")


class Building(Row):
    name: Name = named("Building")
    occupied: Flag = column("Regularly occupied?")
    has_basement: Flag = column("Basement?")
    basement_ft: Number = column("Basement floor elevation", "ft")
    groundwater_ft: Number = column("Highest groundwater elevation", "ft")
    exposed_ft: Number = column("Lowest exposed elevation", "ft")
    flood_ft: Number = column("100-year water elevation", "ft")
    storage_depth_ft: Number = column("Depth of water in nearest practice", "ft")
    setback_ft: Number = column("Distance to its 100-year edge", "ft")


class Access(Row):
    name: Name = named("Practice")
    width_ft: Number = column("Easement width", "ft")
    ponding_in: Number = column("100-year ponding on it", "in")
