class DocumentsController < ApplicationController
  def show
    markup = params[:name] + " is <em>reading</em>"
    render html: markup.html_safe
  end
end
