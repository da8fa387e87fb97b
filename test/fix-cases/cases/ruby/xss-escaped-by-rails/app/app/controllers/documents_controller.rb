class DocumentsController < ApplicationController
  def show
    render html: "Hello, #{params[:name]}"
  end
end
