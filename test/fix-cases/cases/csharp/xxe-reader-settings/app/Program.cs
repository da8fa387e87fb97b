using System.Xml;
using System.Xml.Linq;

var app = WebApplication.Create(args);

app.MapGet("/title", (string xml) =>
{
    var settings = new XmlReaderSettings();
    settings.DtdProcessing = DtdProcessing.Parse;
    settings.XmlResolver = new XmlUrlResolver();
    using var reader = XmlReader.Create(new StringReader(xml), settings);
    return XDocument.Load(reader).Root!.Value;
});

app.Run();
