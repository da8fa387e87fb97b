class Plant < ApplicationRecord
  def self.search(term)
    sql = "SELECT * FROM plants WHERE shown = 1 AND (name LIKE '%#{term}%' OR bed = '#{term}') ORDER BY id"
    find_by_sql(sql)
  end
end
