require 'sqlite3'

class PlantStore
  def initialize(file)
    @db = SQLite3::Database.new(file)
  end

  def taller_than(height, bed:)
    @db.execute <<-SQL, [height.to_i]
      SELECT name FROM plants
      WHERE bed = '#{bed}' AND shown = 1 AND height > ?
    SQL
  end
end
