class PlantsController < ApplicationController
  def index
    limit = params[:limit] || 10
    rows = ActiveRecord::Base.connection.select_values <<~SQL
      SELECT name FROM plants
      WHERE shown = 1 AND bed = '#{params[:bed]}' ORDER BY id LIMIT #{limit}
    SQL
    render json: rows
  end
end
