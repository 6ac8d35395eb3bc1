from portal.area import Area


class Construction(Area):
    pass
