class DocumentsController < ApplicationController
  FOLDER = Rails.root.join("docs")

  def show
    send_file document_file, type: "text/plain"
  end

  private

  def document_file
    FOLDER.join(params[:name])
  end
end
