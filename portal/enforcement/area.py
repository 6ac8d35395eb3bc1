from portal.area import Area


class Enforcement(Area):
    pass
