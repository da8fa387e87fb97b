require "sinatra"

get "/page" do
  @year = 2024
  erb "<p>#{params[:name]}, <%= @year %></p>"
end
