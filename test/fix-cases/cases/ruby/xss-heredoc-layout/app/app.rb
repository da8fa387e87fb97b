# frozen_string_literal: true

require "sinatra"

helpers do
  def layout_for(inner)
    "<html><body>#{inner}</body></html>"
  end
end

get "/page" do
  name = params[:name]
  layout_for <<~HTML
    <h1>#{name.upcase}</h1>
    <input name="name" value="#{name}">
  HTML
end
