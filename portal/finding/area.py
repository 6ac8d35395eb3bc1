from portal.area import Area


class Finding(Area):
    pass
