class PlantsController < ApplicationController
  def index
    render json: Plant.where(shown: true).where("name <> 'Who?' AND bed = '#{params[:bed]}'").pluck(:name)
  end
end
