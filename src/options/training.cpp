// The options of train.
#include "neural/workflows/train.h"
#include "options/jobs.h"

namespace neural::options {
namespace {

void DeclarePictures(OptionList& list, workflows::TrainingOptions& options) {
  list.Group("Pictures");
  list.Add("size", "N|HxW", options.size, workflows::ParsePictureSize,
           "What files are scaled to (as they are, up to 64)");
  list.Add("blocks", "LIST", options.blocks, nn::ParseBlocks,
           "A cnn's channels, p for pooling, r for residual: 32p,64p,r");
  list.Add("shift", "N", options.shift, "Move pictures by up to N pixels in training");
  list.Switch("flip", options.flip, "Mirror half of them (if a trial shows no harm)");
  list.Switch("augment", options.augment, "Turn, stretch and warp them, as suits handwriting");
}

void DeclareSplit(OptionList& list, workflows::TrainingOptions& options) {
  list.Group("Data");
  list.Add("use", "A,B", options.use, "Columns to learn from that would be left out or refused");
  list.Add("other", "LABEL", options.other,
           "Rows with this label fit no class, and are not learnt");
  list.Group("Which rows are held out");
  list.Add("holdout", "SHARE", options.holdout,
           "Rows kept for choosing a threshold (0.1; up to 0.3 on few rows)");
  list.Add("group", "COLUMN", options.group, "Rows that share this value are not independent");
  list.Add("time", "COLUMN", options.time, "When each row happened; the latest are held out");
  list.Switch("independent", options.independent,
              "The rows were drawn one by one: look for no groups and no order");
}

}  // namespace

void Declare(OptionList& list, workflows::TrainingFiles& files) {
  list.Group("");
  list.Add("out", "FOLDER", files.out, "The folder for the model and its results (run)");
  list.Switch("resume", files.resume, "Go on from the checkpoint in that folder");
  list.Switch("overwrite", files.overwrite,
              "Replace a certified model, or files that no run wrote");
  list.Group("Data");
  list.Add("label", "COLUMN", files.label, "The column of the classes");
  list.Add("labels", "FILE", files.labels_file, "The classes, in another file")
      .Keyword("labels_file");
  list.Add("ignore", "A,B", files.ignore, "Columns to leave out");
  list.Add("keep", "A,B", files.keep, "Columns to copy to holdout.csv and predictions.csv");
  list.Add("categorical", "A,B", files.categorical, "Columns whose numbers or words are codes");
  list.Add("text", "A,B", files.text, "Columns of free text, beside those that look like it");
  list.Add("classes", "A,B", files.classes, "Names for the labels 0, 1, 2 and so on");
  list.Add("weight", "COLUMN", files.weight, "How much each row counts");
  list.Add("date-order", "ORDER", files.date_order, data::ParseDateOrder,
           "dmy, mdy or ymd, where the dates leave it open");
  list.Add("test", "FILE", files.test, "Rows to measure on after each epoch");
  list.Add("test-labels", "FILE", files.test_labels_file, "Their classes, in another file")
      .Needs("test");
  DeclareReading(list, files.reading);
}

void Declare(OptionList& list, workflows::TrainingOptions& options) {
  DeclareSplit(list, options);
  list.Group("Training (defaults that are not shown depend on the data)");
  list.Add("model", "NAME", options.model, workflows::ParseModel, "mlp, cnn, ensemble or text");
  list.Add("encoder", "NAME", options.encoder,
           "A pretrained network: minilm, multilingual, dinov2, a repository or a folder");
  list.Add("members", "N", options.members, "How many networks an ensemble has");
  list.Add("hidden", "N,N", options.hidden, "The widths of the hidden layers (mlp: 300)");
  list.Add("activation", "NAME", options.activation, nn::ParseActivation,
           "relu, leaky-relu, sigmoid, tanh, gelu or silu (relu)");
  list.Add("dropout", "P", options.dropout, "The share of hidden units to drop");
  list.Add("optimizer", "NAME", options.optimizer, train::ParseOptimizer,
           "sgd, momentum or adamw (adamw)");
  list.Add("lr", "X", options.learning_rate, "The learning rate at the start")
      .Keyword("learning_rate");
  list.Add("weight-decay", "X", options.weight_decay, "Pulls weights towards 0");
  list.Add("schedule", "NAME", options.schedule, train::ParseSchedule,
           "constant, step or cosine (mlp: cosine)");
  list.Add("warm-up", "SHARE", options.warm_up, "The first steps, in which the rate rises");
  list.Add("epochs", "N", options.epochs, "Passes over the training rows");
  list.Add("batch-size", "N", options.batch_size, "Rows in a step");
  list.Switch("balance", options.balance, "Give each class the same weight");
  list.Add("patience", "N", options.patience,
           "Stop after N epochs with no lower validation loss; 0 for never");
  list.Switch("calibrate", options.calibrate,
              "Fit a temperature, so that confidence matches accuracy");
  list.Add("seed", "N", options.seed, "Decides the split and all else random (1)")
      .Keyword("random_state");
  DeclarePictures(list, options);
}

}  // namespace neural::options
