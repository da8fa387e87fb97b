import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new CutServlet();
        report(List.of(get(app, "text", "tea & cake").body().replace("&amp;", "&").replace("&#38;", "&")), get(app, "text", "<img>").has("<img>"));
    }
}
