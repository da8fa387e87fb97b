class DocumentsController < ApplicationController
  def show
    redirect_to params[:back].presence || "/start"
  end
end
