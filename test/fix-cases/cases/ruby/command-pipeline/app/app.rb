require "sinatra"

before { content_type :text }

def count_lines(word)
  %x(cat logs/*.log | grep -c "#{word}").strip
end

get("/run") { count_lines(params[:word]) }
