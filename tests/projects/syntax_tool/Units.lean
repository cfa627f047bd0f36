import Units.Syntax
import Units.Table
