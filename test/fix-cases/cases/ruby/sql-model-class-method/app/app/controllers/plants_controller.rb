class PlantsController < ApplicationController
  before_action :read_term

  def index
    render json: Plant.search(@term).map(&:name)
  end

  private

  def read_term
    @term = params[:term].to_s.strip
  end
end
