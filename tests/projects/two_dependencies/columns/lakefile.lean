import Lake
open Lake DSL

package columns

lean_lib Columns
