"""Manning's formula for uniform flow in channels and pipes (195-11A(6))."""

import math
from dataclasses import dataclass


def velocity(n: float, hydraulic_radius_ft: float, slope: float) -> float:
    return 1.486 / n * hydraulic_radius_ft ** (2 / 3) * math.sqrt(slope)


@dataclass(frozen=True)
class Pipe:
    depth_ft: float  # Its diameter.

    def wetted(self, depth_ft: float) -> tuple[float, float]:
        """Flow area and wetted perimeter."""
        angle = 2 * math.acos(1 - 2 * depth_ft / self.depth_ft)
        return self.depth_ft**2 / 8 * (angle - math.sin(angle)), self.depth_ft * angle / 2


@dataclass(frozen=True)
class Trapezoid:
    depth_ft: float
    bottom_ft: float
    side_slope: float  # Horizontal to 1 vertical.

    def wetted(self, depth_ft: float) -> tuple[float, float]:
        area = (self.bottom_ft + self.side_slope * depth_ft) * depth_ft
        return area, self.bottom_ft + 2 * depth_ft * math.hypot(1, self.side_slope)


@dataclass(frozen=True)
class Flow:
    cfs: float
    depth_ft: float
    feet_a_second: float


def flow_at(shape: Pipe | Trapezoid, depth_ft: float, n: float, slope: float) -> Flow:
    area, perimeter = shape.wetted(depth_ft)
    speed = velocity(n, area / perimeter, slope) if area > 0 else 0.0
    return Flow(area * speed, depth_ft, speed)


def normal_flow(shape: Pipe | Trapezoid, cfs: float, n: float, slope: float) -> Flow | None:
    """How deep and fast `cfs` runs, or None if it is more than the shape carries when full."""
    low, high = 0.0, shape.depth_ft
    if cfs > flow_at(shape, high, n, slope).cfs:
        return None
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if flow_at(shape, middle, n, slope).cfs < cfs else (low, middle)
    return flow_at(shape, high, n, slope)
