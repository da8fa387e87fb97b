class PlantsController < ApplicationController
  ORDERS = { "name" => "name ASC", "height" => "height DESC" }.freeze

  def index
    bed = Plant.connection.quote(params[:bed].to_s)
    order = ORDERS.fetch(params[:order], "id")
    render json: Plant.where("shown = 1 AND bed = #{bed}").order(Arel.sql(order)).pluck(:name)
  end
end
