from portal.area import Area


class Engineering(Area):
    pass
