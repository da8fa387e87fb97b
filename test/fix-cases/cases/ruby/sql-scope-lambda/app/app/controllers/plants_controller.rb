class PlantsController < ApplicationController
  def index
    render json: Plant.in_bed(params[:bed]).order(:id).pluck(:name)
  end
end
