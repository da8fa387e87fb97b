require "sinatra"

def cell(value)
  "<td>#{value}</td>"
end

get "/page" do
  "<table><tr>#{cell('<b>Name</b>')}#{cell(params[:name])}</tr></table>"
end
