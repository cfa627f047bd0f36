import Units.Syntax

namespace Units

def m : Quantity := ⟨1, 1, 0, 0⟩
def kg : Quantity := ⟨1, 0, 1, 0⟩
def s : Quantity := ⟨1, 0, 0, 1⟩

units table where
  km := 1000 * m;
  mile := 1609.344 * m;
  hour := 3600 * s;
  kph := km / hour;
  mph := mile / hour;
  joule := kg * m^2 / s^2;
  kWh := 1000 * (joule / s) * hour

end Units
