class Plant < ApplicationRecord
  scope :in_bed, lambda { |bed|
    where("shown = :shown AND bed = '#{bed}'", shown: true)
  }
end
